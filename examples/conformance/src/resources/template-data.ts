import type { TemplateDataResource } from "../generated/index.js";

const templateData: TemplateDataResource = ({ id }) => ({ id, templateTest: true, data: `Data for ID: ${id}` });

export default templateData;

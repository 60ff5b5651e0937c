import { StartupError } from "./errors.js";
import { type Fields, visibleJson } from "./json.js";
import { Redactor } from "./redact.js";

const LEVELS = ["debug", "info", "warn", "error"] as const;

export type LogLevel = (typeof LEVELS)[number];

/** An `Error` among the fields is written with its stack and cause. */
export type Logger = Record<LogLevel, (message: string, fields?: Fields) => void>;

export interface LoggerOptions {
  /** The least level that is written: `info` unless given. */
  level?: string;
  redactor?: Redactor;
  /** Added to every line. */
  context?: Fields;
  write?: (line: string) => void;
}

function writeToStderr(line: string): void {
  process.stderr.write(line);
}

/** Writes one line of JSON for each entry. */
export function createLogger(options: LoggerOptions = {}): Logger {
  const { redactor = new Redactor(), context, write = writeToStderr } = options;
  const least = LEVELS.indexOf((options.level?.toLowerCase() || "info") as LogLevel);
  if (least < 0) throw new StartupError(`MCP_LOG_LEVEL must be one of ${LEVELS.join(", ")}, not "${options.level}".`);
  const at = (level: LogLevel): Logger[LogLevel] => {
    if (LEVELS.indexOf(level) < least) return () => {};
    return (message, fields) => {
      const head = { time: new Date().toISOString(), level, message: redactor.value(message), ...context };
      // The head comes first, and no field replaces it.
      write(`${visibleJson({ ...head, ...(redactor.value(fields) as Fields), ...head })}\n`);
    };
  };
  return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
}

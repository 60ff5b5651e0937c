CREATE TABLE IF NOT EXISTS posts (title TEXT PRIMARY KEY, collection TEXT NOT NULL, tags TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS templates (name TEXT PRIMARY KEY, exposed INTEGER NOT NULL DEFAULT 0);
CREATE TABLE IF NOT EXISTS versions (
  name TEXT NOT NULL REFERENCES templates,
  version INTEGER NOT NULL,
  active INTEGER NOT NULL DEFAULT 0,
  summary TEXT NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (name, version)
);
CREATE VIEW IF NOT EXISTS current_templates AS
  SELECT * FROM templates JOIN versions USING (name)
  WHERE version = (SELECT max(version) FROM versions WHERE name = templates.name);
CREATE VIEW IF NOT EXISTS offered_templates AS SELECT * FROM current_templates WHERE active AND exposed;
CREATE TABLE IF NOT EXISTS jobs (id TEXT PRIMARY KEY, state TEXT NOT NULL, percent INTEGER NOT NULL, png BLOB);

INSERT OR IGNORE INTO posts VALUES
  ('A weekend in Hangzhou', 'Trips', '["travel", "food"]'),
  ('Packing for the night train', 'Trips', '["travel"]'),
  ('Scallion pancakes in ten minutes', 'Kitchen', '["food"]');
INSERT OR IGNORE INTO templates VALUES ('xhs-style-guide', 1), ('long-read', 0);
INSERT OR IGNORE INTO versions VALUES
  ('xhs-style-guide', 1, 1, 'A short, personal post in the style of Xiaohongshu.',
   'Open with a title of at most 20 characters. Write in the first person, in short paragraphs. End with five hashtags.'),
  ('long-read', 1, 1, 'An essay of about 2,000 words.',
   'Open with a scene. Give each section a heading and one idea. End with what the reader should do next.');

CREATE TABLE IF NOT EXISTS orders (
  id TEXT PRIMARY KEY,
  status TEXT NOT NULL CHECK (status IN ('open', 'shipped', 'cancelled')),
  note TEXT,
  card_last_digits TEXT
);

CREATE TABLE IF NOT EXISTS articles (slug TEXT PRIMARY KEY, body TEXT NOT NULL);

INSERT OR IGNORE INTO orders VALUES
  ('A1042', 'open', NULL, '4242'),
  ('A1043', 'shipped', 'Left with the front desk', '4444'),
  ('A1044', 'open', 'Waiting for stock', '0005');

INSERT OR IGNORE INTO articles VALUES
  ('refunds', '# Refunds

A cancelled order is refunded to its card within five working days.'),
  ('shipping', '# Shipping

An open order ships within two working days. After that it cannot be cancelled.');

-- "Holm" in ASCII.
PRAGMA application_id = 0x486f6c6d;

-- Each start takes a new number, and makes its ids from that.
CREATE TABLE starts (count INTEGER NOT NULL) STRICT;
INSERT INTO starts VALUES (0);

-- Each value is JSON, of a type in src/rows.rs. `expires` is in seconds since 1970.

-- By account.
CREATE TABLE accounts (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- By the hash of a token.
CREATE TABLE tokens (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- By each form that a name can be mistaken for.
CREATE TABLE names (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- By the `sub` of the host's signed tokens.
CREATE TABLE subjects (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- By account.
CREATE TABLE places (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- By account.
CREATE TABLE player_data (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- By `world`, `map ID` or `party NUMBER`.
CREATE TABLE documents (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- By the hash of a link's secret.
CREATE TABLE passes (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- By account.
CREATE TABLE staff (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- By `ban ACCOUNT`, `mute ACCOUNT`, `address ADDRESS`, or `browser ban MARK` and `browser mute MARK`.
CREATE TABLE sanctions (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- By time, and then serial number.
CREATE TABLE reports (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- By time, and then serial number.
CREATE TABLE deeds (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

CREATE INDEX passing_accounts ON accounts (expires) WHERE expires IS NOT NULL;

-- By the key of a large document: its changes since its row was last written whole.
CREATE TABLE patches (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- By `COLLECTION/KEY`.
CREATE TABLE entries (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- By account. Without a row here, a player's own party has the number of their account.
CREATE TABLE own_parties (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- By the time of closing, and then serial number.
CREATE TABLE closed_reports (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- One row, `world`.
CREATE TABLE rules (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- By the hash of who has guessed, or of what they have guessed at.
CREATE TABLE tries (key TEXT PRIMARY KEY, value TEXT NOT NULL, expires INTEGER) STRICT;

-- By `LEADERBOARD/PERIOD/ACCOUNT`. A bucket holds a narrow range of scores.
CREATE TABLE scores (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL,
    expires INTEGER,
    board TEXT AS (value ->> 'board'),
    bucket INTEGER AS (value ->> 'bucket'),
    score REAL AS (value ->> 'score'),
    tiebreak REAL AS (value ->> 'tiebreak')
) STRICT;
CREATE INDEX ranking ON scores (board, bucket, score, tiebreak);

-- How many scores each bucket holds, so that a rank is a short sum.
CREATE TABLE score_counts (
    board TEXT NOT NULL,
    bucket INTEGER NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (board, bucket)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER score_added AFTER INSERT ON scores BEGIN
    INSERT INTO score_counts VALUES (new.board, new.bucket, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER score_changed AFTER UPDATE ON scores WHEN old.bucket <> new.bucket BEGIN
    UPDATE score_counts SET count = count - 1 WHERE board = old.board AND bucket = old.bucket;
    INSERT INTO score_counts VALUES (new.board, new.bucket, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER score_removed AFTER DELETE ON scores BEGIN
    UPDATE score_counts SET count = count - 1 WHERE board = old.board AND bucket = old.bucket;
END;

CREATE SCHEMA IF NOT EXISTS holm;

-- One row. Each start takes a new number, and makes its ids from that. Nodes know each other by the secret.
CREATE TABLE holm.cluster (version integer NOT NULL, starts bigint NOT NULL, secret text NOT NULL);
INSERT INTO holm.cluster VALUES (1, 0, gen_random_uuid()::text || gen_random_uuid()::text);

-- `kind` is the name of a table in SQLite. A key is bytes, since text can hold no NUL and sorts by the locale.
CREATE TABLE holm.saved (
    kind text COLLATE "C" NOT NULL,
    key bytea NOT NULL,
    value text NOT NULL,
    expires bigint,
    PRIMARY KEY (kind, key)
) WITH (fillfactor = 70);
CREATE INDEX ON holm.saved (expires) WHERE expires IS NOT NULL;

-- A node may write for as long as its row is here. Another removes the row once it has expired.
CREATE TABLE holm.nodes (
    id bigint PRIMARY KEY,
    name text NOT NULL,
    address text NOT NULL,
    url text NOT NULL,
    build text NOT NULL,
    world text NOT NULL,
    has_broker boolean NOT NULL,
    expires timestamptz NOT NULL,
    is_draining boolean NOT NULL DEFAULT false,
    load bigint NOT NULL DEFAULT 0,
    -- The serial number of its last commit.
    saved bigint NOT NULL DEFAULT 0
);

-- What each node has to itself. The leases that share a mark are released and handed over together.
CREATE TABLE holm.leases (
    key text COLLATE "C" PRIMARY KEY,
    node bigint NOT NULL REFERENCES holm.nodes ON DELETE CASCADE,
    mark bigint NOT NULL
);
CREATE INDEX ON holm.leases (mark);
CREATE INDEX ON holm.leases (node);
CREATE SEQUENCE holm.turns;

CREATE FUNCTION holm.assert_member(member bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM holm.nodes WHERE id = member FOR KEY SHARE;
    IF NOT FOUND THEN
        RAISE 'the lease of this node has ended' USING ERRCODE = 'HLM01';
    END IF;
END $$;

-- One statement, so that a node that is paused holds no lock. A null value removes a row, and a null writer is a command.
CREATE FUNCTION holm.save(
    writer bigint, serial bigint, kinds text[], keys bytea[], texts text[], ends bigint[], released bigint[]
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF writer IS NOT NULL THEN
        PERFORM holm.assert_member(writer);
        UPDATE holm.nodes SET saved = serial WHERE id = writer AND saved <= serial;
        -- Its node gave up waiting for this commit, and has since made a later one that holds all of it.
        IF NOT FOUND THEN
            RETURN;
        END IF;
    END IF;
    INSERT INTO holm.saved
        SELECT * FROM unnest(kinds, keys, texts, ends) AS change(kind, key, value, expires) WHERE value IS NOT NULL
        ON CONFLICT (kind, key) DO UPDATE SET value = excluded.value, expires = excluded.expires;
    FOR place IN 1..cardinality(texts) LOOP
        IF texts[place] IS NULL THEN
            DELETE FROM holm.saved WHERE kind = kinds[place] AND key = keys[place];
        END IF;
    END LOOP;
    -- Leases are always locked in the order of their keys. With `=`, the plan might go through all of the node's.
    DELETE FROM holm.leases WHERE key = ANY (ARRAY(
        SELECT key FROM holm.leases WHERE mark = ANY (released) AND node IS NOT DISTINCT FROM writer
        ORDER BY key FOR UPDATE));
END $$;

-- All of them or none. Gives the node that is in the way, or else a number above that of every earlier claim.
CREATE FUNCTION holm.claim(claimant bigint, its_mark bigint, keys text[], OUT holder bigint, OUT turn bigint)
LANGUAGE plpgsql AS $$
BEGIN
    SELECT node INTO holder FROM holm.leases WHERE key = ANY (keys) AND node <> claimant LIMIT 1;
    IF FOUND THEN
        RETURN;
    END IF;
    PERFORM holm.assert_member(claimant);
    INSERT INTO holm.leases SELECT key, claimant, its_mark FROM unnest(keys) AS key ORDER BY key COLLATE "C"
        ON CONFLICT (key) DO UPDATE SET mark = its_mark WHERE leases.node = claimant;
    SELECT node INTO holder FROM holm.leases WHERE key = ANY (keys) AND node <> claimant LIMIT 1;
    IF FOUND THEN
        RAISE 'undo the rest' USING ERRCODE = 'HLM02';
    END IF;
    turn := nextval('holm.turns');
EXCEPTION WHEN SQLSTATE 'HLM02' THEN
    RETURN;
END $$;

-- Only one taker can find the old mark. The new one is looked for too, in case an answer was lost.
CREATE FUNCTION holm.take_over(taker bigint, its_mark bigint, old_mark bigint, OUT keys text[], OUT turn bigint)
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM holm.assert_member(taker);
    keys := ARRAY(SELECT key FROM holm.leases WHERE mark IN (old_mark, its_mark) ORDER BY key FOR UPDATE);
    UPDATE holm.leases SET node = taker, mark = its_mark WHERE key = ANY (keys);
    turn := nextval('holm.turns');
END $$;

-- The rows of `holm.saved` whose kind is `scores`, in order. A bucket holds a narrow range of scores.
CREATE TABLE holm.ranking (
    key bytea PRIMARY KEY,
    board text COLLATE "C" NOT NULL,
    bucket bigint NOT NULL,
    score double precision NOT NULL,
    tiebreak double precision NOT NULL
);
CREATE INDEX ON holm.ranking (board, bucket, score, tiebreak);

-- How many scores each bucket holds, so that a rank is a short sum.
CREATE TABLE holm.score_counts (
    board text COLLATE "C" NOT NULL,
    bucket bigint NOT NULL,
    count bigint NOT NULL,
    PRIMARY KEY (board, bucket)
) WITH (fillfactor = 50);

CREATE FUNCTION holm.rank_score() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    entry json;
BEGIN
    -- Nodes take turns, since two that changed the same counts in different orders would deadlock.
    PERFORM pg_advisory_xact_lock(1215261805, 2);
    IF TG_OP <> 'INSERT' THEN
        WITH removed AS (DELETE FROM holm.ranking WHERE key = old.key RETURNING board, bucket)
        UPDATE holm.score_counts SET count = count - 1 WHERE (board, bucket) = (SELECT board, bucket FROM removed);
    END IF;
    IF TG_OP <> 'DELETE' THEN
        entry := new.value::json;
        INSERT INTO holm.ranking VALUES (new.key, entry ->> 'board', (entry ->> 'bucket')::bigint,
            (entry ->> 'score')::double precision, (entry ->> 'tiebreak')::double precision);
        INSERT INTO holm.score_counts VALUES (entry ->> 'board', (entry ->> 'bucket')::bigint, 1)
            ON CONFLICT (board, bucket) DO UPDATE SET count = score_counts.count + 1;
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER score_saved AFTER INSERT OR UPDATE ON holm.saved
    FOR EACH ROW WHEN (new.kind = 'scores') EXECUTE FUNCTION holm.rank_score();
CREATE TRIGGER score_removed AFTER DELETE ON holm.saved
    FOR EACH ROW WHEN (old.kind = 'scores') EXECUTE FUNCTION holm.rank_score();

-- One statement, so that a node that is paused holds no lock. A null value removes a row, and a null writer is a command.
CREATE OR REPLACE FUNCTION holm.save(
    writer bigint, serial bigint, kinds text[], keys bytea[], texts text[], ends bigint[], released bigint[]
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF writer IS NOT NULL THEN
        PERFORM holm.assert_member(writer);
        UPDATE holm.nodes SET saved = serial WHERE id = writer AND saved < serial;
        -- A commit is sent until it is answered. It must take effect only once, since it may release its own leases.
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

UPDATE holm.cluster SET version = 2;

BEGIN IMMEDIATE;

-- `timer` is when a lease or a back-off ends. A URL is queued if it is waiting and has none.
CREATE TABLE IF NOT EXISTS urls (
    lane, key, state, claim DEFAULT 0, version DEFAULT '', time,
    host DEFAULT '', score, payload, attempts DEFAULT 0, expiries DEFAULT 0, token, timer,
    PRIMARY KEY (lane, key)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS queued ON urls (lane, host, score) WHERE state = 'waiting' AND timer IS NULL;
CREATE INDEX IF NOT EXISTS timers ON urls (lane, timer) WHERE timer IS NOT NULL;

-- One row for each host with queued URLs. `resting` is when to ask about it again.
CREATE TABLE IF NOT EXISTS queues (lane, host, best, resting, PRIMARY KEY (lane, host)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS ready ON queues (lane, resting, best);

CREATE TABLE IF NOT EXISTS counts (lane, state, urls, PRIMARY KEY (lane, state)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS hosts (
    host PRIMARY KEY, time, next DEFAULT 0, held DEFAULT 0, wanted DEFAULT 0, delay DEFAULT 0
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS jobs (queue, name, due, PRIMARY KEY (queue, name)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS due ON jobs (queue, due);
CREATE TABLE IF NOT EXISTS notes (name PRIMARY KEY, value, until);

-- Triggers keep `counts` and `queues` true. They share their steps by writing to these two views.
CREATE VIEW IF NOT EXISTS counted (lane, state, change) AS SELECT NULL, NULL, NULL;
CREATE TRIGGER IF NOT EXISTS count INSTEAD OF INSERT ON counted BEGIN
    INSERT INTO counts VALUES (new.lane, new.state, new.change) ON CONFLICT DO UPDATE SET urls = urls + new.change;
END;

CREATE VIEW IF NOT EXISTS advertised (lane, host) AS SELECT NULL, NULL;
CREATE TRIGGER IF NOT EXISTS advertise INSTEAD OF INSERT ON advertised BEGIN
    INSERT INTO queues (lane, host, best) VALUES (new.lane, new.host, (
        SELECT max(score) FROM urls INDEXED BY queued
        WHERE lane = new.lane AND host = new.host AND state = 'waiting' AND timer IS NULL
    )) ON CONFLICT DO UPDATE SET best = excluded.best;
    DELETE FROM queues WHERE lane = new.lane AND host = new.host AND best IS NULL;
END;

CREATE TRIGGER IF NOT EXISTS url_added AFTER INSERT ON urls BEGIN
    INSERT INTO counted VALUES (new.lane, new.state, 1);
    INSERT INTO advertised SELECT new.lane, new.host WHERE new.state = 'waiting';
END;

CREATE TRIGGER IF NOT EXISTS url_changed AFTER UPDATE OF state ON urls BEGIN
    INSERT INTO counted VALUES (old.lane, old.state, -1), (new.lane, new.state, 1);
    INSERT INTO advertised SELECT new.lane, new.host WHERE 'waiting' IN (old.state, new.state);
END;

CREATE TRIGGER IF NOT EXISTS url_dropped AFTER DELETE ON urls BEGIN
    INSERT INTO counted VALUES (old.lane, old.state, -1);
    INSERT INTO advertised SELECT old.lane, old.host WHERE old.state = 'waiting';
END;

PRAGMA user_version = 1;
COMMIT;

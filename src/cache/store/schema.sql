CREATE TABLE entries (
    owner BLOB NOT NULL UNIQUE,
    key BLOB NOT NULL,
    payload BLOB NOT NULL,
    checksum BLOB NOT NULL
);
CREATE TABLE states (
    owner BLOB NOT NULL,
    state BLOB NOT NULL,
    checksum BLOB NOT NULL,
    UNIQUE (owner, checksum)
);
CREATE TABLE outputs (
    name BLOB NOT NULL,
    owner BLOB NOT NULL,
    maker BLOB NOT NULL,
    condition BLOB NOT NULL,
    bytes BLOB NOT NULL,
    checksum BLOB NOT NULL,
    id INTEGER PRIMARY KEY
);
CREATE INDEX outputs_by_name ON outputs (name);
CREATE INDEX outputs_by_owner ON outputs (owner);
CREATE TABLE uses (
    output INTEGER PRIMARY KEY REFERENCES outputs ON DELETE CASCADE,
    turn INTEGER NOT NULL
);
CREATE INDEX uses_by_turn ON uses (turn);

"""The schema, as numbered steps. Once released, a step never changes: add another."""

MIGRATIONS = (
    """
    CREATE TABLE logs (log TEXT PRIMARY KEY, position BLOB NOT NULL) WITHOUT ROWID;
    CREATE TABLE problems (
        subject TEXT, problem TEXT, detail TEXT NOT NULL, count INTEGER NOT NULL, ts TEXT NOT NULL,
        PRIMARY KEY (subject, problem));
    CREATE TABLE worktrees (root TEXT PRIMARY KEY, project TEXT NOT NULL);
    CREATE TABLE turns (
        seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, project TEXT NOT NULL, root TEXT NOT NULL,
        log TEXT NOT NULL, tool TEXT NOT NULL, session TEXT NOT NULL, ts TEXT NOT NULL, replayed INTEGER NOT NULL,
        state TEXT NOT NULL DEFAULT 'pending', attempts INTEGER NOT NULL DEFAULT 0, due REAL NOT NULL DEFAULT 0,
        error TEXT NOT NULL DEFAULT '', action TEXT, decided_at TEXT, ms REAL, reply_digest TEXT NOT NULL,
        verdict BLOB, user TEXT NOT NULL, assistant TEXT NOT NULL, previous TEXT NOT NULL, context TEXT NOT NULL);
    CREATE INDEX turns_in_order ON turns (state, replayed, ts);
    CREATE INDEX turns_of_project ON turns (project, decided_at);
    CREATE INDEX turns_of_session ON turns (session, ts);
    CREATE INDEX turns_with_text ON turns (decided_at) WHERE verdict IS NOT NULL;
    CREATE TABLE holds (scope TEXT PRIMARY KEY, reason TEXT NOT NULL, attempts INTEGER NOT NULL, until REAL NOT NULL);
    CREATE TABLE lines (
        project TEXT, id TEXT, kind TEXT NOT NULL, text TEXT NOT NULL, ts TEXT NOT NULL, always INTEGER NOT NULL,
        root TEXT NOT NULL, origin TEXT NOT NULL, turn TEXT NOT NULL, topic TEXT NOT NULL,
        state TEXT NOT NULL, forgotten TEXT NOT NULL, saved_at TEXT NOT NULL, PRIMARY KEY (project, id));
    CREATE INDEX lines_by_state ON lines (project, state, root);
    CREATE INDEX lines_by_time ON lines (project, saved_at);
    CREATE TABLE revisions (project TEXT PRIMARY KEY, revision INTEGER NOT NULL);
    CREATE TRIGGER line_added AFTER INSERT ON lines BEGIN REPLACE INTO revisions VALUES (new.project, random()); END;
    CREATE TRIGGER line_changed AFTER UPDATE ON lines BEGIN REPLACE INTO revisions VALUES (new.project, random()); END;
    CREATE TRIGGER line_deleted AFTER DELETE ON lines BEGIN REPLACE INTO revisions VALUES (old.project, random()); END;
    CREATE TABLE inbox (
        seq INTEGER PRIMARY KEY, project TEXT NOT NULL, root TEXT NOT NULL, turn TEXT NOT NULL, ts TEXT NOT NULL,
        kind TEXT NOT NULL, text TEXT NOT NULL, reason TEXT NOT NULL, against TEXT NOT NULL,
        state TEXT NOT NULL DEFAULT 'open', UNIQUE (project, text));
    CREATE TABLE events (
        seq INTEGER PRIMARY KEY, project TEXT NOT NULL, ts TEXT NOT NULL, what TEXT NOT NULL, subject TEXT NOT NULL,
        detail BLOB NOT NULL);
    CREATE INDEX events_of_project ON events (project, what, seq);
    CREATE TABLE passes (project TEXT, code TEXT, until REAL NOT NULL, PRIMARY KEY (project, code));
    CREATE TABLE spend (
        day TEXT PRIMARY KEY, calls INTEGER NOT NULL, tokens_in INTEGER NOT NULL, tokens_out INTEGER NOT NULL,
        usd REAL NOT NULL, refused INTEGER NOT NULL);
    CREATE TABLE labels (
        project TEXT, turn TEXT, text TEXT, kind TEXT NOT NULL, command TEXT NOT NULL, ts TEXT NOT NULL,
        user TEXT NOT NULL, assistant TEXT NOT NULL, previous TEXT NOT NULL, context TEXT NOT NULL,
        PRIMARY KEY (project, turn, text));
    CREATE TABLE correction (id INTEGER PRIMARY KEY CHECK (id = 1), value BLOB NOT NULL);
    CREATE TABLE rebuilds (ts TEXT PRIMARY KEY, reason TEXT NOT NULL);
    CREATE TABLE cache (key TEXT PRIMARY KEY, value BLOB NOT NULL, ts TEXT NOT NULL);
    """,
)

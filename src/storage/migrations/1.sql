-- Version 1 of the history. Times are RFC 3339 in UTC, and a day is the date where the learner was.

PRAGMA application_id = 0x41677475;

-- The log. A row is never removed, and changes only from 'wrong' to 'typo'.
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    day TEXT NOT NULL,
    mode TEXT NOT NULL,         -- practice, review, drill or exam
    pack TEXT NOT NULL,
    code TEXT NOT NULL,
    topic TEXT NOT NULL,
    ask TEXT NOT NULL,
    level INTEGER NOT NULL,
    skill TEXT NOT NULL,        -- what mastery is kept for
    title TEXT NOT NULL,
    mark TEXT NOT NULL,         -- right, wrong, skipped, typo, self-right or self-wrong
    marks INTEGER NOT NULL,
    out_of INTEGER NOT NULL,
    mistake TEXT,
    habit TEXT,                 -- the mistake in words
    could_show TEXT NOT NULL,   -- JSON: the mistakes that the question could have shown
    options INTEGER,            -- how many answers there were to guess among
    lettered TEXT NOT NULL,     -- JSON: what each part of an exam-style question showed
    hints INTEGER NOT NULL,
    steps INTEGER NOT NULL,
    milliseconds INTEGER NOT NULL,
    answers TEXT NOT NULL,      -- JSON: what was typed for each part
    question TEXT NOT NULL,
    feedback TEXT NOT NULL
) STRICT;
CREATE INDEX attempts_by_pack ON attempts (pack);

-- Each whole drill, and each paper that was handed in.
CREATE TABLE outcomes (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    day TEXT NOT NULL,
    mode TEXT NOT NULL,
    pack TEXT NOT NULL,
    settings TEXT NOT NULL,
    score INTEGER NOT NULL,
    out_of INTEGER NOT NULL,
    milliseconds INTEGER NOT NULL
) STRICT;
CREATE INDEX outcomes_by_settings ON outcomes (pack, mode, settings, score);

-- Papers that have not been handed in, and where practice left off. Each state is JSON.
CREATE TABLE papers (id INTEGER PRIMARY KEY, pack TEXT NOT NULL, state TEXT NOT NULL) STRICT;
CREATE TABLE bookmarks (pack TEXT PRIMARY KEY, code TEXT NOT NULL, state TEXT NOT NULL) STRICT;

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

-- The fold of the log up to an attempt, for one pack or ('') for all. Any row can be thrown away.
CREATE TABLE snapshots (scope TEXT PRIMARY KEY, fold TEXT NOT NULL, through INTEGER NOT NULL, state TEXT NOT NULL) STRICT;

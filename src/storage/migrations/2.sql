-- Version 2 of the history.

-- The 64 bits of the question's fingerprint, as a signed integer. NULL in a row that version 1 stored.
ALTER TABLE attempts ADD COLUMN fingerprint INTEGER;

-- Brings a journal of format 1 up to format 2. No entry changes.
alter table entries add column subject integer;

alter table entries add column traits text;

alter table entries add column doubt text;

alter table saves add column run text;

pragma user_version = 2

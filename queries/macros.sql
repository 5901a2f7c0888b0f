-- How a cell is read, and the formulas that several queries share.

create macro stripped(cell) as case
    when ascii(cell) between 33 and 126 and ascii(right(cell, 1)) between 33 and 126 then cell
    else regexp_replace(coalesce(cell, ''), '^[\s\pZ]+|[\s\pZ]+$', '', 'g')
end;

create macro folded(cell) as lower(nfc_normalize(stripped(cell)));

create macro is_given(cell) as regexp_matches(cell, '[^\s\pZ]');

-- Pass, fail, or null for anything else.
create macro outcome(cell) as case
    when cell = '1' then true
    when cell = '0' then false
    when regexp_full_match(trim(cell), '(?i)\s*(１|true|t|yes|y|pass(ed)?|vrai|wahr|verdadei?ro|vero|waar)\s*') then true
    when regexp_full_match(trim(cell), '(?i)\s*(０|false|f|no|n|fail(ed)?|faux|falsch|falso|onwaar)\s*') then false
    else case try_cast(replace(trim(cell), ',', '.') as double) when 1 then true when 0 then false end
end;

-- A tier may be followed by the words for one, but not by a doubt or a second tier.
create macro tier_of(cell) as case
    when cell is null or cell in ('L0', 'L1', 'L2', 'L3', 'L4') then cell
    else nullif('L' || regexp_extract(
        trim(cell),
        '(?i)^\s*(?:L ?)?([0-4])(?:[.,]0+)?(?:[\s:(–—-]+(?:healthy|benign|semantic|entity|meaning|task|dialog|critical)[^\d?]*)?\s*$',
        1
    ), 'L')
end;

-- Without case and punctuation.
create macro squashed(text) as trim(
    regexp_replace(lower(nfc_normalize(text)), '[[:punct:]\s\pZ‘’“”«»…–—¿¡。，、！？]+', ' ', 'g')
);

-- Without case, and with one spelling of what joins its words.
create macro intent_name(intent) as rtrim(regexp_replace(folded(intent), '(\S)[\s_./:-]+', '\1 ', 'g'));

-- Null unless both are given.
create macro same_intent(expected, predicted) as case
    when is_given(expected) and is_given(predicted) then
        if(expected = predicted, true, intent_name(expected) = intent_name(predicted))
end;

-- A spreadsheet runs text that starts like a formula, unless an apostrophe stands before it.
create macro guarded(cell) as case
    when ascii(cell) < 65 and regexp_matches(cell, {formula}) and not regexp_matches(cell, {plain_number})
        then '''' || cell
    else cell
end;

create macro unguarded(cell) as case
    when cell = '' then null
    when starts_with(cell, '''') then if(regexp_matches(cell, {formula}), cell[2:], cell)
    else cell
end;

create macro holds_a_row(cell, delimiter, width) as case
    when strlen(cell) > width and contains(cell, chr(10)) then len(string_split(cell, delimiter)) >= width
    else false
end;

create macro unseparated(cell) as if(contains(cell, chr(31)), replace(cell, chr(31), ' '), cell);
create macro separated(joined) as string_split(joined, chr(31));

create macro total(counts, chosen) as coalesce(sum(if(chosen, counts, 0)), 0);

-- Undefined is null, never 0.
create macro ratio(part, whole) as part::double / nullif(whole, 0);

-- Errors for each reference word. An empty reference scores the number of inserted words.
create macro error_rate(errors, words) as errors::double / greatest(words, 1);

-- An end of the Wilson 95% interval, with z = ±1.96.
create macro wilson(hits, n, z) as case
    when n > 0 then least(1, greatest(0, round(
        (hits + z * z / 2 + z * sqrt(hits::double * (n - hits) / n + z * z / 4)) / (n + z * z), 15
    )))
end;

-- Each run of white space becomes one plain space. Most texts are plain already.
create macro plain_text(text) as case
    when regexp_full_match(text, '[!-~]+( [!-~]+)*') then text
    else trim(regexp_replace(nfc_normalize(coalesce(text, '')), '[\s\pZ]{2,}|[\t\n\f\r]|[^\PZ ]', ' ', 'g'))
end;

create macro plain_cell(cell) as case when json_valid(cell) then json_normalize(cell) else plain_text(cell) end;

-- The digest in a label's identity. Journals store it, so it must never change within a format version.
create macro evidence(said, heard, expected_intent, predicted_intent, control, audio, expected, predicted) as md5(
    concat_ws(
        chr(31),
        plain_text(said), plain_text(heard), plain_text(expected_intent), plain_text(predicted_intent),
        coalesce(control::text, ''), coalesce(audio::text, ''), plain_cell(expected), plain_cell(predicted)
    )
);

create macro opinion(opinions, reviewer) as (opinions::json::map(text, text))[reviewer];

-- Every cell as text, with nothing guessed. No cell reads as null, since surplus nulls would be dropped in silence.
read_csv(
    {path}, columns = {{columns}}, delim = {delimiter}, quote = '"', escape = '"',
    skip = {skip}, header = false, auto_detect = false, strict_mode = true, max_line_size = {row_limit},
    buffer_size = 8 * {row_limit}, compression = 'none', hive_partitioning = false,
    nullstr = chr(10), allow_quoted_nulls = false
)

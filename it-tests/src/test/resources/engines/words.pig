-- A count and a join: Pig runs it as two jobs.
DEFINE gate `$GATE`;
lines = STREAM (LOAD '$IN') THROUGH gate AS (line:chararray);
words = FOREACH lines GENERATE FLATTEN(TOKENIZE(line)) AS word;
counts = FOREACH (GROUP words BY word) GENERATE group AS word, COUNT(words) AS total;
keys = LOAD '$IN/0' USING PigStorage(' ') AS (first:chararray);
joined = JOIN counts BY word, keys BY first;
STORE joined INTO '$OUT';

-- Follows core.sql, and reaches the rarer parts of Hive that meet Hadoop or its libraries.
insert into table orc_sales partition (region = 'west') values (6, 'di', 2.22);
alter table orc_sales drop partition (region = 'east');
insert into table orc_sales partition (region = 'west') values (7, 'ed', 4.44);
alter table orc_sales partition (region = 'west') concatenate;
set hive.vectorized.execution.enabled=true;
select region, max(amount) from orc_sales group by region;
set hive.auto.convert.join=false;
select t.id, o.region from text_sales t left join orc_sales o on t.id = o.id order by t.id;
create table parquet_sales stored as parquet as select id, name from text_sales;
select name, rank() over (order by id desc) from parquet_sales;
create table sorted (id int, name string) clustered by (id) sorted by (id) into 1 buckets
  stored as sequencefile;
insert overwrite table sorted select id, name from text_sales cluster by id;
set hive.optimize.bucketmapjoin=true;
set hive.optimize.bucketmapjoin.sortedmerge=true;
set hive.auto.convert.sortmerge.join=true;
set hive.auto.convert.join=true;
select a.id, b.name from sorted a join sorted b on a.id = b.id;
analyze table sorted compute statistics;
alter table sorted rename to renamed;
truncate table renamed;
select * from renamed;
drop table renamed;
show tables;
create table avro_sales (id int, name varchar(2), amount decimal(9,2)) stored as avro;
insert into table avro_sales select id, name, amount from text_sales;
select name, sum(amount) from avro_sales group by name;

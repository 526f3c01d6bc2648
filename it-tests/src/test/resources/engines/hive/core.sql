-- Few jobs, as each takes seconds on a cluster.
create table text_sales (id int, name string, amount decimal(9,2), region string, day date)
  row format delimited fields terminated by ',';
load data local inpath 'SALES_CSV' into table text_sales;
create table orc_sales (id int, name string, amount decimal(9,2))
  partitioned by (region string) stored as orc;
insert overwrite table orc_sales partition (region)
  select id, name, amount, region from text_sales;
show partitions orc_sales;
select id, name, amount from orc_sales where region = 'north';
select t.name, count(*), sum(o.amount), min(t.day)
  from text_sales t join orc_sales o on t.id = o.id group by t.name;

-- Follows core.sql. Hadoop's Avro comes before Hive's in a task.
create table avro_sales (id int, name varchar(2), amount decimal(9,2)) stored as avro;
insert into table avro_sales select id, name, amount from text_sales;
select name, sum(amount) from avro_sales group by name;

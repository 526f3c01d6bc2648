/**
 * Reads daemons' JMX beans, REST resources and settings through their web servers, with the
 * cluster's Kerberos and TLS settings. Nothing here changes a daemon.
 */
package dev.crossfade.cluster.web;

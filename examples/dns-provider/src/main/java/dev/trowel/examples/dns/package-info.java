/**
 * A provider of DNSRecords for any server that takes dynamic updates, such as BIND, Knot or
 * PowerDNS.
 */
@NullMarked
package dev.trowel.examples.dns;

import org.jspecify.annotations.NullMarked;

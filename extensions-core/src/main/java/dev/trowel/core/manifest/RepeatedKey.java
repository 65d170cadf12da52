package dev.trowel.core.manifest;

/**
 * Stands in a tree for the value of a key that was given twice with different values. It is a fault
 * only once someone asks for that object.
 *
 * @param place where the key appears again
 */
record RepeatedKey(String place) {}

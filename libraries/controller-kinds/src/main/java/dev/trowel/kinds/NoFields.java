package dev.trowel.kinds;

/** The spec or status of a kind that has only the fields of all kinds. */
public record NoFields() {}

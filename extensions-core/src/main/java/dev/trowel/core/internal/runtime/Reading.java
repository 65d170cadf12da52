package dev.trowel.core.internal.runtime;

import java.util.Map;

/** The present value of one series of a gauge. All series of a name have the same label keys. */
public record Reading(String name, Map<String, String> labels, double value) {}

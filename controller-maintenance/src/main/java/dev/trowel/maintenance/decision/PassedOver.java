package dev.trowel.maintenance.decision;

/**
 * A version of the profile that a run did not choose.
 *
 * @param component what it was considered for
 * @param version as the profile spells it
 * @param rule what excluded it, for people
 */
public record PassedOver(Component component, String version, String rule) {}

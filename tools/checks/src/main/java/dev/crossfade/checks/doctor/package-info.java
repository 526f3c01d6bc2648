/**
 * {@code crossfade doctor}. {@link dev.crossfade.checks.doctor.Doctor} returns findings and prints
 * nothing. Each {@code Rules} class looks at one subject.
 */
package dev.crossfade.checks.doctor;

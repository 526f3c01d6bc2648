/**
 * {@code crossfade doctor}. {@link dev.crossfade.cli.doctor.Doctor} returns findings and prints
 * nothing. Each {@code Rules} class looks at one subject.
 */
package dev.crossfade.cli.doctor;

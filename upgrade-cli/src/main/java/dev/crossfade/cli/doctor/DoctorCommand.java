package dev.crossfade.cli.doctor;

import picocli.CommandLine.Command;

@Command(name = "doctor")
public final class DoctorCommand {}

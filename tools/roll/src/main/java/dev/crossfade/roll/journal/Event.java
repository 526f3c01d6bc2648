package dev.crossfade.roll.journal;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;

/** One line of a journal. */
public final class Event {
  /** In milliseconds since 1970. */
  public final long time;

  public final Mark type;

  /** A step's number, a member's key or a change's subject, by the type. */
  public final String subject;

  public final String detail;

  @JsonCreator
  public Event(
      @JsonProperty(value = "time", required = true) long time,
      @JsonProperty(value = "type", required = true) Mark type,
      @JsonProperty(value = "subject", required = true) String subject,
      @JsonProperty(value = "detail", required = true) String detail) {
    this.time = time;
    this.type = type;
    this.subject = subject;
    this.detail = detail;
  }

  /** The names are part of the journal's format. */
  public enum Mark {
    RUNNING,
    PAUSED,
    FINISHED,
    STEP_BEGAN,
    STEP_DONE,
    STEP_SKIPPED,
    /** Written before the member is touched. The detail is its log directory, if known. */
    BEGAN,
    /** Its start command has succeeded, so only its health is open. */
    STARTED,
    DONE,
    /** One attempt has failed, and another follows. */
    RETRYING,
    FAILED,
    SKIPPED,
    /** Written before a member that has failed is restarted on its former version, the detail. */
    PUTTING_BACK,
    /** It serves on its former version, as if its turn had not come. */
    PUT_BACK,
    /** The roll went on despite the detail. The subject is a member, or empty. */
    WARNING,
    /**
     * The detail is the applications that failed in the hour before the roll, and all that ended.
     */
    BASELINE,
    /** The subject is an application's id, and the detail describes it. */
    APPLICATION_FAILED,
    /** It was found down outside its step, and is started again. */
    LOST,
    /** Written before a change that the roll must undo. The detail is the former value. */
    BORROWED,
    REPAID,
    /** The detail is the running jobs, the failed jobs and the missing blocks. */
    SAMPLE
  }
}

package dev.crossfade.patch.extras.metrics;

import javax.xml.bind.annotation.XmlElement;
import javax.xml.bind.annotation.XmlTransient;

/** Becomes the superclass of {@code ResourceRequestInfo}, as {@link OldResourceFields} does. */
@XmlTransient
public class OldRequestFields {
  @XmlElement public boolean enforceExecutionType;
}

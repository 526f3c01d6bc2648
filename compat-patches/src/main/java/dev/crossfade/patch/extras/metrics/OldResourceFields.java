package dev.crossfade.patch.extras.metrics;

import javax.xml.bind.annotation.XmlElement;
import javax.xml.bind.annotation.XmlTransient;
import org.jspecify.annotations.Nullable;

/** Becomes the superclass of {@code ResourceInfo}. JAXB takes its field for one of that class. */
@XmlTransient
public class OldResourceFields {
  /** Null outside a resource request, so that other replies stay as they are. */
  @XmlElement public @Nullable Integer virtualCores;
}

package acidcompactor.model;

import java.util.Locale;

/** The file formats that we can merge. */
public enum FileFormat {
  ORC,
  PARQUET,
  AVRO,
  TEXT;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

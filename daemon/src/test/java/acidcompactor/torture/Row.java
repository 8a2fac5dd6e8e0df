package acidcompactor.torture;

/**
 * A row of the model. No key is ever used twice.
 *
 * @param partition 0 in a table that has none
 * @param addedColumns how many columns had been added when it was inserted. Later ones are null.
 */
record Row(int key, int partition, int value, int addedColumns) {
  Row withValue(int other) {
    return new Row(key, partition, other, addedColumns);
  }

  Row movedTo(int other) {
    return new Row(key, other, value, addedColumns);
  }
}

/**
 * Plays random histories on real Hive, beside a daemon that is sometimes killed. Hive's rows must
 * always be those of a model, and in the end the daemon must have left nothing behind.
 *
 * <p>It judges by SQL and directory listings alone, and so shares no rule with the product.
 */
package acidcompactor.torture;

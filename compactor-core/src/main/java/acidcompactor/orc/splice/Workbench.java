package acidcompactor.orc.splice;

import acidcompactor.orc.Compressor;
import acidcompactor.orc.OutputFormat;
import java.util.List;

/**
 * What one thread uses to splice a column and its descendants.
 *
 * @param inputs the stripes that are joined, in order
 */
record Workbench(
    OutputFormat format,
    List<RawStripe> inputs,
    Decompressor decompressor,
    Compressor compressor) {}

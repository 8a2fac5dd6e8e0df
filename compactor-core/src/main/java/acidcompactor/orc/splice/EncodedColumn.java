package acidcompactor.orc.splice;

import acidcompactor.orc.Compressor;
import java.util.Map;
import org.apache.orc.OrcProto;
import org.apache.orc.impl.StreamName;

/** One column's part of a finished stripe. */
record EncodedColumn(
    int id,
    Map<StreamName, Compressor.Chunks> streams,
    OrcProto.ColumnEncoding encoding,
    OrcProto.ColumnStatistics statistics) {}

shoal_layer(io
  SOURCES agent_table_reader.cpp agent_table_writer.cpp checkpoint.cpp csv.cpp
    measurements_writer.cpp output_file.cpp ply_writer.cpp report.cpp scene_reader.cpp
    scene_writer.cpp
  USES shoal_engine tomlplusplus::tomlplusplus)

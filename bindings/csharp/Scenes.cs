using System;
using static Shoal.Native;

namespace Shoal
{
    /// <summary>Scenes as TOML text, and the JSON that an editor builds its controls from.</summary>
    public static class Scenes
    {
        public static string Version => Text(shoal_version());
        public static string SchemaJson => Text(shoal_schema);
        public static string BuiltInJson => Text(shoal_builtin_scenes);

        public static string DescribeJson(string toml) => Text((out IntPtr json) => shoal_scene_describe(Utf8(toml), out json));

        public static string Set(string toml, string path, string value) =>
            Text((out IntPtr edited) => shoal_scene_set(Utf8(toml), Utf8(path), Utf8(value), out edited));

        public static string Scale(string toml, long agents) => Text((out IntPtr edited) => shoal_scene_scale(Utf8(toml), agents, out edited));
    }
}

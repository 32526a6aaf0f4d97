// The declarations of shoal.h for .NET, Mono, Unity and Godot. The header documents every call.
using System;
using System.Runtime.InteropServices;

namespace Shoal
{
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate void RangeTask(IntPtr context, UIntPtr begin, UIntPtr end);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate void ParallelFor(IntPtr user, IntPtr task, IntPtr context, UIntPtr count);

    /// <summary>Text is passed as UTF-8 with a final zero, as <see cref="Utf8"/> makes it.</summary>
    internal static class Native
    {
        private const string Library = "shoal";

        [DllImport(Library)] internal static extern IntPtr shoal_last_error();
        [DllImport(Library)] internal static extern IntPtr shoal_version();
        [DllImport(Library)] internal static extern Status shoal_schema(out IntPtr json);
        [DllImport(Library)] internal static extern Status shoal_builtin_scenes(out IntPtr json);
        [DllImport(Library)] internal static extern Status shoal_scene_describe(byte[] toml, out IntPtr json);
        [DllImport(Library)] internal static extern Status shoal_scene_set(byte[] toml, byte[] path, byte[] value, out IntPtr edited);
        [DllImport(Library)] internal static extern Status shoal_scene_scale(byte[] toml, long agents, out IntPtr edited);
        [DllImport(Library)] internal static extern Status shoal_assets_create(out Assets assets);
        [DllImport(Library)] internal static extern void shoal_assets_destroy(IntPtr assets);
        [DllImport(Library)] internal static extern Status shoal_assets_add_mesh(Assets assets, byte[] file, byte[] node, Vec3[] vertices, UIntPtr vertexCount, uint[] indices, UIntPtr indexCount);
        [DllImport(Library)] internal static extern Status shoal_assets_add_points(Assets assets, byte[] file, Vec3[] points, UIntPtr count);
        [DllImport(Library)] internal static extern Status shoal_assets_add_grid(Assets assets, byte[] file, uint[] cells, double[] bounds, Vec3[] vectors);
        [DllImport(Library)] internal static extern Status shoal_assets_add_motion(Assets assets, byte[] file, byte[] node, NativeChannel[] chain, UIntPtr length);
        [DllImport(Library)] internal static extern Status shoal_create(byte[] toml, ref NativeOptions options, out Simulation simulation);
        [DllImport(Library)] internal static extern void shoal_destroy(IntPtr simulation);
        [DllImport(Library)] internal static extern Status shoal_step(Simulation simulation, long steps);
        [DllImport(Library)] internal static extern Status shoal_advance(Simulation simulation, double seconds);
        [DllImport(Library)] internal static extern ulong shoal_state_hash(Simulation simulation);
        [DllImport(Library)] internal static extern Status shoal_get_info(Simulation simulation, out Info info);
        [DllImport(Library)] internal static extern Status shoal_measure(Simulation simulation, byte[] name, out double value);
        [DllImport(Library)] internal static extern Status shoal_warnings(Simulation simulation, out IntPtr text);
        [DllImport(Library)] internal static extern Status shoal_set(Simulation simulation, byte[] path, byte[] value);
        [DllImport(Library)] internal static extern Status shoal_add_table(Simulation simulation, byte[] section, byte[] keys);
        [DllImport(Library)] internal static extern Status shoal_remove_table(Simulation simulation, byte[] section, byte[] name);
        [DllImport(Library)] internal static extern Status shoal_edit(Simulation simulation, byte[] toml);
        [DllImport(Library)] internal static extern Status shoal_get_scene(Simulation simulation, out IntPtr toml);
        [DllImport(Library)] internal static extern Status shoal_move_target(Simulation simulation, byte[] name, ref Vec3 position);
        [DllImport(Library)] internal static extern Status shoal_move_obstacle(Simulation simulation, byte[] name, ref Vec3 position, Quat[] rotation);
        [DllImport(Library)] internal static extern Status shoal_teleport_obstacle(Simulation simulation, byte[] name, ref Vec3 position, Quat[] rotation);
        [DllImport(Library)] internal static extern Status shoal_spawn(Simulation simulation, byte[] species, UIntPtr count, Vec3[] center, out uint firstId);
        [DllImport(Library)] internal static extern Status shoal_spawn_at(Simulation simulation, byte[] species, UIntPtr count, Vec3[] positions, Vec3[] velocities, out uint firstId);
        [DllImport(Library)] internal static extern Status shoal_remove(Simulation simulation, uint[] ids, UIntPtr count);
        [DllImport(Library)] internal static extern Status shoal_is_alive(Simulation simulation, uint id, out int isAlive);
        [DllImport(Library)] internal static extern Status shoal_read(Simulation simulation, byte[] column, uint[] ids, UIntPtr count, IntPtr values, UIntPtr bytes);
        [DllImport(Library)] internal static extern Status shoal_write(Simulation simulation, byte[] column, uint[] ids, UIntPtr count, IntPtr values);
        [DllImport(Library)] internal static extern Status shoal_accelerate(Simulation simulation, uint[] ids, UIntPtr count, Vec3[] accelerations, double seconds);
        [DllImport(Library)] internal static extern Status shoal_query_ball(Simulation simulation, ref Vec3 center, double radius, byte[] species, [Out] Neighbor[] found, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] internal static extern Status shoal_query_nearest(Simulation simulation, ref Vec3 point, UIntPtr k, byte[] species, [Out] Neighbor[] found, out UIntPtr count);
        [DllImport(Library)] internal static extern Status shoal_raycast(Simulation simulation, ref Vec3 from, ref Vec3 direction, double distance, HitKinds kinds, byte[] species, out NativeHit hit);
        [DllImport(Library)] internal static extern Status shoal_record_events(Simulation simulation, EventKinds kinds);
        [DllImport(Library)] internal static extern Status shoal_take_events(Simulation simulation, [Out] AgentEvent[] events, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] internal static extern Status shoal_snapshot(Simulation simulation, [Out] byte[] bytes, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] internal static extern Status shoal_restore(Simulation simulation, byte[] snapshot, UIntPtr bytes);
        [DllImport(Library)] internal static extern Status shoal_copy(Simulation simulation, out Simulation copy);
        [DllImport(Library)] internal static extern Status shoal_write_instances(Simulation simulation, byte[] species, ref Instances arrays, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] internal static extern Status shoal_get_species(Simulation simulation, uint index, out Species species);
        [DllImport(Library)] internal static extern Status shoal_get_obstacles(Simulation simulation, [Out] Obstacle[] obstacles, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] internal static extern Status shoal_get_camera(Simulation simulation, double aspect, out Camera camera);
        [DllImport(Library)] internal static extern Status shoal_get_look(Simulation simulation, out Look look);

        internal static void Check(Status status)
        {
            if (status != Status.Ok) throw new ShoalException(status, Text(shoal_last_error()));
        }

        internal static byte[] Utf8(string text) => text == null ? null : System.Text.Encoding.UTF8.GetBytes(text + '\0');

        internal static string Text(IntPtr utf8) => Marshal.PtrToStringUTF8(utf8);

        internal delegate Status TextCall(out IntPtr text);

        internal static string Text(TextCall call)
        {
            IntPtr text;
            Check(call(out text));
            return Text(text);
        }

        internal static UIntPtr Length(Array array) => (UIntPtr)(uint)(array == null ? 0 : array.Length);

        /// <summary>The library cannot see an array's length, so it must be checked here.</summary>
        internal static void RequireLength(Array array, long length)
        {
            if (array != null && array.Length != length)
            {
                throw new ShoalException(Status.BadInput, $"an array has {array.Length} items, and needs {length}");
            }
        }
    }

    /// <summary>Holds an array in place while the library uses it.</summary>
    internal sealed class Pinned : IDisposable
    {
        private GCHandle handle;

        internal Pinned(Array array) { handle = GCHandle.Alloc(array, GCHandleType.Pinned); }

        internal IntPtr Address => handle.AddrOfPinnedObject();

        public void Dispose() => handle.Free();
    }
}

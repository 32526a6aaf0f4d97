using System;
using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;
using static Shoal.Native;

namespace Shoal
{
    /// <summary>
    /// A running simulation. Each method is the call of shoal.h with the same name, and throws
    /// <see cref="ShoalException"/> in place of a status. A list goes into an array of yours, which
    /// is replaced only if it is too short, and the result is its count.
    /// </summary>
    public sealed class Simulation : SafeHandleZeroOrMinusOneIsInvalid
    {
        private ParallelFor jobSystem; // keeps the delegate alive

        /// <summary>For the runtime. Use <see cref="Create"/>.</summary>
        public Simulation() : base(true) { }

        private delegate Status ListCall<T>(T[] items, UIntPtr capacity, out UIntPtr count);

        public ulong StateHash => shoal_state_hash(this);
        public string Warnings => Text((out IntPtr text) => shoal_warnings(this, out text));
        public string Scene => Text((out IntPtr toml) => shoal_get_scene(this, out toml));

        public static Simulation Create(string toml, Assets assets = null, int threads = 0, ParallelFor parallelFor = null, bool deferWarmup = false)
        {
            if (assets != null && assets.IsClosed) throw new ShoalException(Status.BadInput, "the assets have been disposed of");
            var options = new NativeOptions
            {
                Assets = assets == null ? IntPtr.Zero : assets.DangerousGetHandle(),
                ParallelFor = parallelFor == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(parallelFor),
                Threads = threads,
                DeferWarmup = deferWarmup ? 1 : 0,
            };
            Simulation simulation;
            Check(shoal_create(Utf8(toml), ref options, out simulation));
            GC.KeepAlive(assets);
            simulation.jobSystem = parallelFor;
            return simulation;
        }

        public void Step(long steps = 1) => Check(shoal_step(this, steps));

        public void Advance(double seconds) => Check(shoal_advance(this, seconds));

        public Info GetInfo()
        {
            Info result;
            Check(shoal_get_info(this, out result));
            return result;
        }

        public double Measure(string name)
        {
            double result;
            Check(shoal_measure(this, Utf8(name), out result));
            return result;
        }

        public void Set(string path, string value) => Check(shoal_set(this, Utf8(path), Utf8(value)));

        public void AddTable(string section, string keys) => Check(shoal_add_table(this, Utf8(section), Utf8(keys)));

        public void RemoveTable(string section, string name) => Check(shoal_remove_table(this, Utf8(section), Utf8(name)));

        public void Edit(string toml) => Check(shoal_edit(this, Utf8(toml)));

        public void MoveTarget(string name, Vec3 position) => Check(shoal_move_target(this, Utf8(name), ref position));

        public void MoveObstacle(string name, Vec3 position, Quat? rotation = null) =>
            Check(shoal_move_obstacle(this, Utf8(name), ref position, OrNull(rotation)));

        public void TeleportObstacle(string name, Vec3 position, Quat? rotation = null) =>
            Check(shoal_teleport_obstacle(this, Utf8(name), ref position, OrNull(rotation)));

        /// <summary>Returns the first of their ids, which count up.</summary>
        public uint Spawn(string species, uint count, Vec3? center = null)
        {
            uint result;
            Check(shoal_spawn(this, Utf8(species), (UIntPtr)count, OrNull(center), out result));
            return result;
        }

        public uint SpawnAt(string species, Vec3[] positions, Vec3[] velocities = null)
        {
            RequireLength(velocities, (long)Length(positions));
            uint first;
            Check(shoal_spawn_at(this, Utf8(species), Length(positions), positions, velocities, out first));
            return first;
        }

        public void Remove(params uint[] ids) => Check(shoal_remove(this, ids, Length(ids)));

        public bool IsAlive(uint id)
        {
            int isAlive;
            Check(shoal_is_alive(this, id, out isAlive));
            return isAlive != 0;
        }

        /// <summary>Fills the start of <paramref name="values"/>, for these agents or for all.</summary>
        public void Read<T>(string column, T[] values, uint[] ids = null) where T : struct
        {
            if (ids != null && ids.Length == 0) return;
            using (var pinned = new Pinned(values))
            {
                var bytes = new UIntPtr((ulong)Length(values) * (ulong)Marshal.SizeOf<T>());
                Check(shoal_read(this, Utf8(column), ids, Length(ids), pinned.Address, bytes));
            }
        }

        public void SetPositions(uint[] ids, Vec3[] positions) => Write("position", ids, positions);

        public void SetVelocities(uint[] ids, Vec3[] velocities) => Write("velocity", ids, velocities);

        public void SetAttribute(string name, uint[] ids, float[] values)
        {
            if (name == "position" || name == "local_position" || name == "velocity") throw new ShoalException(Status.BadInput, name + " is not an attribute");
            Write(name, ids, values);
        }

        public void Accelerate(uint[] ids, Vec3[] accelerations, double seconds = 0)
        {
            RequireLength(accelerations, (long)Length(ids));
            Check(shoal_accelerate(this, ids, Length(ids), accelerations, seconds));
        }

        public int QueryBall(Vec3 center, double radius, ref Neighbor[] found, string species = null) =>
            Fill(ref found, (Neighbor[] items, UIntPtr capacity, out UIntPtr count) =>
                shoal_query_ball(this, ref center, radius, Utf8(species), items, capacity, out count));

        /// <summary>Finds as many as <paramref name="found"/> has room for.</summary>
        public int QueryNearest(Vec3 point, Neighbor[] found, string species = null)
        {
            UIntPtr count;
            Check(shoal_query_nearest(this, ref point, Length(found), Utf8(species), found, out count));
            return (int)count;
        }

        public Hit? Raycast(Vec3 from, Vec3 direction, double distance = double.PositiveInfinity, HitKinds kinds = HitKinds.Both, string species = null)
        {
            NativeHit hit;
            Check(shoal_raycast(this, ref from, ref direction, distance, kinds, Utf8(species), out hit));
            if (hit.Kind == HitKinds.None) return null;
            return new Hit { Kind = hit.Kind, Id = hit.Id, Obstacle = Text(hit.Obstacle), Distance = hit.Distance, Point = hit.Point, Normal = hit.Normal };
        }

        public void RecordEvents(EventKinds kinds = EventKinds.All) => Check(shoal_record_events(this, kinds));

        public int TakeEvents(ref AgentEvent[] events) =>
            Fill(ref events, (AgentEvent[] items, UIntPtr capacity, out UIntPtr count) => shoal_take_events(this, items, capacity, out count));

        public int Snapshot(ref byte[] bytes) =>
            Fill(ref bytes, (byte[] items, UIntPtr capacity, out UIntPtr count) => shoal_snapshot(this, items, capacity, out count));

        public void Restore(byte[] snapshot, int count) =>
            Check(shoal_restore(this, snapshot, (UIntPtr)Math.Min((uint)count, (uint)Length(snapshot))));

        public Simulation Copy()
        {
            Simulation copy;
            Check(shoal_copy(this, out copy));
            copy.jobSystem = jobSystem;
            return copy;
        }

        public int WriteInstances(Instances arrays, uint capacity, string species = null)
        {
            UIntPtr count;
            Check(shoal_write_instances(this, Utf8(species), ref arrays, (UIntPtr)capacity, out count));
            return (int)count;
        }

        public int WriteTransforms(ref Transform[] transforms, string species = null) =>
            Fill(ref transforms, (Transform[] items, UIntPtr capacity, out UIntPtr count) =>
            {
                using (var pinned = new Pinned(items))
                {
                    var arrays = new Instances { Transform = new StridedArray { Data = pinned.Address } };
                    return shoal_write_instances(this, Utf8(species), ref arrays, capacity, out count);
                }
            });

        public Species GetSpecies(uint index)
        {
            Species result;
            Check(shoal_get_species(this, index, out result));
            return result;
        }

        public int GetObstacles(ref Obstacle[] obstacles) =>
            Fill(ref obstacles, (Obstacle[] items, UIntPtr capacity, out UIntPtr count) => shoal_get_obstacles(this, items, capacity, out count));

        public Camera GetCamera(double aspect)
        {
            Camera result;
            Check(shoal_get_camera(this, aspect, out result));
            return result;
        }

        public Look GetLook()
        {
            Look result;
            Check(shoal_get_look(this, out result));
            return result;
        }

        protected override bool ReleaseHandle()
        {
            shoal_destroy(handle);
            return true;
        }

        private static T[] OrNull<T>(T? value) where T : struct => value.HasValue ? new[] { value.Value } : null;

        private static int Fill<T>(ref T[] items, ListCall<T> call)
        {
            UIntPtr count;
            Status status = call(items, Length(items), out count);
            if (status == Status.ShortBuffer)
            {
                items = new T[(int)count + ((int)count / 4)];
                status = call(items, Length(items), out count);
            }
            Check(status);
            return (int)count;
        }

        private void Write(string column, uint[] ids, Array values)
        {
            RequireLength(values, (long)Length(ids));
            using (var pinned = new Pinned(values))
            {
                Check(shoal_write(this, Utf8(column), ids, Length(ids), pinned.Address));
            }
        }
    }
}

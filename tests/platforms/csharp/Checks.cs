// Prints what each part of the binding gives, for test_csharp.py to judge.
//     Checks STEPS THREADS SCENE...    the pinned hashes, as pinned_hashes.c prints them
//     Checks                           a line for each other call
using System;
using System.Globalization;
using System.IO;
using System.Runtime.InteropServices;
using System.Threading.Tasks;
using Shoal;

internal static class Checks
{
    private const string Scene = @"
        species = [{ name = 'måke', count = 0, radius = 0.5, model = 'bird', color = '#ff0000' }]
        attribute = [{ name = 'mood' }]
        target = [{ name = 'lure' }]
        obstacle = [{ name = 'rock', position = [5, 0, 0] }]
        camera = { position = [0, 0, 9], field_of_view = 90 }
        look = { style = 'dark', trails = 2, edges = true }";

    private static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        if (arguments.Length > 0) PrintHashes(arguments);
        else using (var sim = Simulation.Create(Scene)) PrintCalls(sim);
    }

    /// <summary>The files sail.gltf and eddy.fga.</summary>
    private static Assets PinnedAssets()
    {
        var assets = Assets.Create();
        assets.AddMesh("sail.gltf", new[] { new Vec3(0, 0, 0), new Vec3(2, 0, 0), new Vec3(0, 2, 3) }, new uint[] { 0, 1, 2 }, "Sail");
        var sail = new Node { Translation = new Channel { Times = new double[] { 0 }, Values = new double[] { 1, 0, 0 } } };
        var turns = new double[] { 0, 0, 0, 1, 0, 0.6f, 0, 0.8f, 0, 0.8f, 0, -0.6f };
        assets.AddMotion("sail.gltf", "Sail", sail, new Node { Rotation = new Channel { Times = new double[] { 0, 8, 20 }, Values = turns } });
        var eddy = new[] { new Vec3(1, -1, 0), new Vec3(1, 1, 0), new Vec3(-1, -1, 0), new Vec3(-1, 1, 0) };
        assets.AddGrid("eddy.fga", 2, 2, 1, eddy, new double[] { -10, -10, -10, 10, 10, 10 });
        return assets;
    }

    private static void OnThreadPool(IntPtr user, IntPtr task, IntPtr context, UIntPtr count)
    {
        var run = Marshal.GetDelegateForFunctionPointer<RangeTask>(task);
        Parallel.For(0, (int)count, k => run(context, (UIntPtr)(uint)k, (UIntPtr)(uint)(k + 1)));
    }

    private static void PrintHashes(string[] arguments)
    {
        int threads = int.Parse(arguments[1], CultureInfo.InvariantCulture);
        using (Assets assets = PinnedAssets())
        {
            for (int k = 2; k < arguments.Length; ++k)
            {
                using (var sim = Simulation.Create(File.ReadAllText(arguments[k]), assets, threads, threads > 1 ? OnThreadPool : (ParallelFor)null, deferWarmup: true))
                {
                    sim.Step(long.Parse(arguments[0], CultureInfo.InvariantCulture));
                    Console.WriteLine($"{sim.GetInfo().Simd} {sim.GetInfo().Threads} {sim.StateHash:x16}");
                }
            }
        }
    }

    private static void PrintCalls(Simulation sim)
    {
        sim.RecordEvents();
        uint first = sim.SpawnAt("måke", new[] { new Vec3(-3, 0, 0), new Vec3(0, 4, 0) });
        byte[] saved = null;
        int size = sim.Snapshot(ref saved);
        AgentEvent[] events = null;
        Console.WriteLine($"events {sim.TakeEvents(ref events)} {events[1].Kind} {events[1].Id} {events[1].Position.Y}");

        Neighbor[] found = null;
        Console.WriteLine($"ball {sim.QueryBall(new Vec3(), 3.5, ref found)} {found[0].Offset.X}");
        Console.WriteLine($"nearest {sim.QueryNearest(new Vec3(0, 5, 0), found)} {found[0].Id} {found[0].Distance}");
        Hit hit = sim.Raycast(new Vec3(), new Vec3(1, 0, 0)).Value;
        Console.WriteLine($"ray {hit.Obstacle} {hit.Distance:f1} {hit.Normal.X:f1}");

        sim.SetVelocities(new[] { first }, new[] { new Vec3(0, 0, 2) });
        float[] moods = { 7, 0 };
        sim.SetAttribute("mood", new[] { first, first + 1 }, moods);
        Array.Clear(moods, 0, 2);
        sim.TeleportObstacle("rock", new Vec3(0, -6, 0));
        sim.Advance(0.5);
        Transform[] transforms = null;
        sim.Read("mood", moods);
        Console.WriteLine($"moved {sim.WriteTransforms(ref transforms)} {transforms[0].Z:f2} {moods[0]} {sim.GetInfo().Steps}");

        Obstacle[] obstacles = null;
        Console.WriteLine($"obstacles {sim.GetObstacles(ref obstacles)} {obstacles[0].Name} {obstacles[0].Transform.Y} {obstacles[0].Finish}");
        Species species = sim.GetSpecies(0);
        Console.WriteLine($"species {species.Name == "måke"} {species.Color.X} {species.Radius}");
        Look look = sim.GetLook();
        Console.WriteLine($"view {sim.GetCamera(1).Focal:f1} {look.Style} {look.Trails} {look.HasEdges}");

        sim.Remove(first);
        Console.WriteLine($"alive {sim.IsAlive(first)} {sim.Measure("agents")}");
        sim.Restore(saved, size);
        using (Simulation copy = sim.Copy()) Console.WriteLine($"restored {copy.IsAlive(first)} {copy.GetInfo().Time}");
        Console.WriteLine($"text {Scenes.Set("# kept\n[world]\n", "world.size", "3").Replace('\n', '|')}");
        try
        {
            sim.MoveTarget("lur", new Vec3());
        }
        catch (ShoalException error)
        {
            Console.WriteLine($"error {error.Status} {error.Message}");
        }
    }
}

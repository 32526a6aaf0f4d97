// The enums and structs of shoal.h, with the same layouts. The header documents each field.
using System;

#pragma warning disable CS0649 // the library assigns these fields
#pragma warning disable CA1051 // they must be fields, to have the layout of C

namespace Shoal
{
    public enum Status { Ok, BadInput, ShortBuffer, Failed, OutOfMemory }

    public enum Interpolation { Linear, Step, Cubic }

    public enum Boundary { Walls, Wrap, Open }

    public enum Finish { Matte, Rock, Water, Holdout, Hidden }

    public enum Style { Sky, Underwater, Dark }

    [Flags] public enum HitKinds { None = 0, Agent = 1, Obstacle = 2, Both = 3 }

    [Flags] public enum EventKinds { None = 0, Born = 1, Died = 2, Caught = 4, Touched = 8, Landed = 16, All = 31 }

    public sealed class ShoalException : Exception
    {
        public ShoalException(Status status, string message) : base(message) { Status = status; }

        public Status Status { get; }
    }

    /// <summary>It has the layout of Unity's and Godot's Vector3. Shoal is right-handed, with +y up.</summary>
    public struct Vec3
    {
        public float X, Y, Z;

        public Vec3(float x, float y, float z) { X = x; Y = y; Z = z; }
    }

    public struct Quat
    {
        public float X, Y, Z, W;
    }

    public struct Double3
    {
        public double X, Y, Z;
    }

    /// <summary>A 3 x 4 matrix, row by row, as Godot's MultiMesh takes it.</summary>
    public struct Transform
    {
        public float XX, XY, XZ, X;
        public float YX, YY, YZ, Y;
        public float ZX, ZY, ZZ, Z;
    }

    public struct Info
    {
        public double Time, Step, Speed;
        public Double3 Origin, Center, Size;
        public long Steps;
        internal UIntPtr AgentCount;
        internal IntPtr SimdText;
        public int Threads, Dimensions;
        public Boundary Boundary;
        public int SpeciesCount;

        public int Agents => (int)AgentCount;
        public string Simd => Native.Text(SimdText);
    }

    public struct Neighbor
    {
        public uint Id;
        public float Distance;
        public Vec3 Offset;
    }

    public struct Hit
    {
        public HitKinds Kind;
        public uint Id;
        public string Obstacle;
        public float Distance;
        public Vec3 Point, Normal;
    }

    public struct AgentEvent
    {
        public double Time;
        public EventKinds Kind;
        public uint Id, Species, Other;
        public Vec3 Position;
    }

    /// <summary>Memory that does not move, such as a NativeArray's or a mapped GPU buffer.</summary>
    public struct StridedArray
    {
        public IntPtr Data;
        public UIntPtr Stride;
    }

    public struct Instances
    {
        public StridedArray Transform, Color, Phase, Pose, State, Id, Species;
    }

    /// <summary>Copy from its pointers before the simulation next changes.</summary>
    public struct Mesh
    {
        public IntPtr Positions, Normals, Colors, Indices;
        public UIntPtr VertexCount, PoseCount, IndexCount;
        public uint Key;
    }

    /// <summary>Read its name and its meshes before the simulation next changes.</summary>
    public struct Species
    {
        internal IntPtr NameText;
        public Mesh Fine, Medium, Coarse;
        public Vec3 Color;
        public float Radius;

        public string Name => Native.Text(NameText);
    }

    /// <summary>Read its name and its mesh before the simulation next changes.</summary>
    public struct Obstacle
    {
        internal IntPtr NameText;
        public Mesh Mesh;
        public Transform Transform;
        public Vec3 Color;
        public uint Index;
        public Finish Finish;
        public int IsContainer;

        public string Name => Native.Text(NameText);
    }

    public struct Camera
    {
        public Vec3 Eye, Right, Up, Forward;
        public float Focal, Distance;
    }

    public struct Look
    {
        public Style Style;
        public Vec3 Zenith, Horizon, Sun, Sunlight, AmbientAbove, AmbientBelow;
        public float Visibility, Floor;
        public Vec3 FloorColor;
        public float Trails, Glow, Exposure;
        public Vec3 Haze;
        public float Clouds;
        public int HasEdges;
    }

    internal struct NativeHit
    {
        public HitKinds Kind;
        public uint Id;
        public IntPtr Obstacle;
        public float Distance;
        public Vec3 Point, Normal;
    }

    internal struct NativeChannel
    {
        public IntPtr Times, Values;
        public UIntPtr Count;
        public Interpolation Interpolation;
    }

    internal struct NativeOptions
    {
        public IntPtr Assets, Simd, ParallelFor, User;
        public int Threads, DeferWarmup;
    }
}

using System;
using System.Collections.Generic;
using Microsoft.Win32.SafeHandles;
using static Shoal.Native;

namespace Shoal
{
    /// <summary>Keyframes, as in glTF. A value has 3 numbers, or 4 for a rotation.</summary>
    public sealed class Channel
    {
        public double[] Times { get; set; } = Array.Empty<double>();
        public double[] Values { get; set; } = Array.Empty<double>();
        public Interpolation Interpolation { get; set; }
    }

    public sealed class Node
    {
        public Channel Translation { get; set; } = new Channel();
        public Channel Rotation { get; set; } = new Channel();
        public Channel Scale { get; set; } = new Channel();
    }

    /// <summary>Data in memory, under the names that a scene gives as a <c>file</c>. It is copied.</summary>
    public sealed class Assets : SafeHandleZeroOrMinusOneIsInvalid
    {
        /// <summary>For the runtime. Use <see cref="Create"/>.</summary>
        public Assets() : base(true) { }

        public static Assets Create()
        {
            Assets assets;
            Check(shoal_assets_create(out assets));
            return assets;
        }

        public void AddMesh(string file, Vec3[] vertices, uint[] indices, string node = null) =>
            Check(shoal_assets_add_mesh(this, Utf8(file), Utf8(node), vertices, Length(vertices), indices, Length(indices)));

        public void AddPoints(string file, Vec3[] points) => Check(shoal_assets_add_points(this, Utf8(file), points, Length(points)));

        /// <summary><paramref name="bounds"/> is the low corner and then the high one.</summary>
        public void AddGrid(string file, uint x, uint y, uint z, Vec3[] vectors, double[] bounds = null)
        {
            RequireLength(vectors, (long)Math.Min((double)x * y * z, long.MaxValue / 2));
            RequireLength(bounds, 6);
            Check(shoal_assets_add_grid(this, Utf8(file), new[] { x, y, z }, bounds, vectors));
        }

        /// <summary><paramref name="chain"/> is the node and then its ancestors.</summary>
        public void AddMotion(string file, string node, params Node[] chain)
        {
            var pins = new List<Pinned>();
            Func<double[], IntPtr> pin = numbers =>
            {
                pins.Add(new Pinned(numbers));
                return pins[pins.Count - 1].Address;
            };
            Func<Channel, int, NativeChannel> convert = (channel, width) =>
            {
                RequireLength(channel.Values, channel.Times.LongLength * width * (channel.Interpolation == Interpolation.Cubic ? 3 : 1));
                return new NativeChannel { Times = pin(channel.Times), Values = pin(channel.Values), Count = Length(channel.Times), Interpolation = channel.Interpolation };
            };
            try
            {
                var channels = new List<NativeChannel>();
                foreach (Node link in chain)
                {
                    channels.AddRange(new[] { convert(link.Translation, 3), convert(link.Rotation, 4), convert(link.Scale, 3) });
                }
                Check(shoal_assets_add_motion(this, Utf8(file), Utf8(node), channels.ToArray(), Length(chain)));
            }
            finally
            {
                pins.ForEach(each => each.Dispose());
            }
        }

        protected override bool ReleaseHandle()
        {
            shoal_assets_destroy(handle);
            return true;
        }
    }
}

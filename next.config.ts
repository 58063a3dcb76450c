import type { NextConfig } from "next";

const config: NextConfig = {
  poweredByHeader: false,
  transpilePackages: ["shiki"],
  // `npm run types` checks them; doing it again here would only slow the first start.
  typescript: { ignoreBuildErrors: true },
};

export default config;

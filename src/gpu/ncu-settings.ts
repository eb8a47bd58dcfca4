/** The values that ncu takes for the settings that change what it measures. */
export const NCU_SETTINGS = {
  clockControl: ["none", "base", "boost", "force-boost"],
  cacheControl: ["all", "none"],
  replayMode: ["kernel", "application", "range", "app-range"],
} as const;

export default {
  // The app lies inside another project, whose root Next.js would otherwise take for its own.
  turbopack: { root: import.meta.dirname },
  // Keeps `next dev` from writing files of its own into the example.
  agentRules: false,
};

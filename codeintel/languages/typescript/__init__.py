"""TypeScript and JavaScript, and the scripts and markup of Vue and Svelte components."""

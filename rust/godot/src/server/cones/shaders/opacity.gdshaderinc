// Strengths are chosen for blending in sRGB. The other renderers blend in linear light, where the same alpha covers a
// dark floor far more.
float opacity(float strength) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return strength;
#else
	return pow(strength, 1.6);
#endif
}

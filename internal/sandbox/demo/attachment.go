package demo

import (
	"image"
	"image/color"
	"image/png"
	"net/http"
)

// AttachmentPath is where the image in the first pull request's description is served.
const AttachmentPath = "/user-attachments/assets/7c1e5a52-3b0d-4f6e-9a41-d2b8c6f0e913"

// ServeAttachment sends that image, a striped banner. It asks for no credential.
func ServeAttachment(w http.ResponseWriter, _ *http.Request) {
	banner := image.NewPaletted(image.Rect(0, 0, 240, 60), color.Palette{color.White, color.RGBA{R: 0xd7, G: 0x3a, B: 0x4a, A: 0xff}})
	for i := range banner.Pix {
		banner.Pix[i] = uint8((i%banner.Stride + i/banner.Stride) / 20 % 2)
	}
	w.Header().Set("Content-Type", "image/png")
	_ = png.Encode(w, banner) // the caller may have left
}

"""R's random numbers: the engines, the draws made from them, and the splitters built on those."""

"""These are the works that a report may cite, each under the words by which it is cited."""

REFERENCES = {
    "Breiman 2001": "Breiman, L. (2001). Random forests. Machine Learning, 45, 5–32.",
    "Dawid and Skene 1979": "Dawid, A. P., and Skene, A. M. (1979). Maximum likelihood estimation "
    "of observer error-rates using the EM algorithm. Applied Statistics, 28, 20–28.",
    "Gart and Nam 1990": "Gart, J. J., and Nam, J. (1990). Approximate interval estimation of the "
    "difference in binomial parameters: correction for skewness and extension to multiple tables. "
    "Biometrics, 46, 637–643.",
    "Krippendorff 2004": "Krippendorff, K. (2004). Content Analysis: An Introduction to Its "
    "Methodology (2nd edition). Sage.",
    "Neyman 1934": "Neyman, J. (1934). On the two different aspects of the representative method. "
    "Journal of the Royal Statistical Society, 97, 558–625.",
    "Waudby-Smith and Ramdas 2020": "Waudby-Smith, I., and Ramdas, A. (2020). Confidence sequences "
    "for sampling without replacement. Advances in Neural Information Processing Systems, 33.",
    "Wolpert 1992": "Wolpert, D. H. (1992). Stacked generalization. Neural Networks, 5, 241–259.",
    "Zhu, Ghahramani and Lafferty 2003": "Zhu, X., Ghahramani, Z., and Lafferty, J. (2003). "
    "Semi-supervised learning using Gaussian fields and harmonic functions. Proceedings of the "
    "20th International Conference on Machine Learning, 912–919.",
}


def cited_in(text: str) -> list[str]:
    return sorted(reference for words, reference in REFERENCES.items() if words in text)

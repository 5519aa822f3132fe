from reibun import Extractor


def model_of(examples, **options):
    return Extractor(examples, **options)._ready()._model
